//! piRNA clusters and the joint verdict.

"""Placement against bowtie, on real reads."""

import subprocess

from examples import as_fasta, example, inserts, read_fasta

NEBNEXT = "AGATCGGAAG"


def bowtie_hits(folder, records, reads, mismatches):
    reference = folder / "reference.fa"
    reference.write_text("".join(f">{name}\n{bases}\n" for name, bases in records))
    subprocess.run(["bowtie-build", "--quiet", reference, folder / "index"], check=True)
    command = ["bowtie", "-v", str(mismatches), "-a", "--best", "--strata", "-f", "-x", folder / "index", "-"]
    done = subprocess.run(command, input=as_fasta(reads), capture_output=True, text=True, check=True)
    rows = (line.split("\t") for line in done.stdout.splitlines())
    return reference, sorted([row[0], row[2], row[3], row[1], str(row[7].count(">"))] for row in rows)


def ovary_reads(shared, shortest):
    reads = [read for read in inserts(shared / "reads/fly_ovary.fq.gz", NEBNEXT) if len(read) >= shortest]
    with_unknown_base = [
        read[: at % len(read)] + "N" + read[at % len(read) + 1 :] for at, read in enumerate(reads)
    ]
    return reads + with_unknown_base[::20]


def test_the_hits_are_those_of_bowtie(shared, tmp_path):
    # The first 3 Mb of chr2R hold 42AB and most of its repeats, and are indexed in seconds.
    records = [(name, bases[:3_000_000]) for name, bases in read_fasta(shared / "fly_dm3/genome.fa.gz")]
    reads = ovary_reads(shared, 12)
    genome, expected = bowtie_hits(tmp_path, records, reads, 1)
    assert len(expected) > 100_000
    assert sorted(example("place_reads", "hits", genome, "-", sequences=reads)) == expected


def test_transposon_matches_are_those_of_bowtie(shared, tmp_path):
    reads = ovary_reads(shared, 18)[::4]
    consensus, expected = bowtie_hits(tmp_path, read_fasta(shared / "fly_dm3/transposons.fa.gz"), reads, 3)
    assert len(expected) > 10_000
    assert sorted(example("place_reads", "consensus", consensus, "-", sequences=reads)) == expected

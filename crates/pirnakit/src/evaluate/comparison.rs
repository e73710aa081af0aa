//! Several methods, and several values of one parameter, made into candidates for the same folds.

use std::str::FromStr;

use serde::Serialize;
use serde_json::{Value, json};

use super::{Evaluation, Protocol, cross_validate};
use crate::features::References;
use crate::io::Wanted;
use crate::model::{MethodName, TrainOptions, TrainingData};
use crate::{Error, Job, Result};

const MAX_SWEEP_VALUES: usize = 200;

/// One of the [`TrainOptions`] that not every method takes.
#[derive(Debug)]
struct Part {
    field: &'static str,
    /// The method whose paper it comes from.
    owner: Option<MethodName>,
    is_set: fn(&TrainOptions) -> bool,
    copy: fn(from: &TrainOptions, to: &mut TrainOptions),
}

macro_rules! parts {
    ($($field:ident: $owner:expr,)*) => {
        &[$(Part {
            field: stringify!($field),
            owner: $owner,
            is_set: |options| options.$field != TrainOptions::default().$field,
            copy: |from, to| to.$field.clone_from(&from.$field),
        }),*]
    };
}

/// A part comes after those that it depends on.
const PARTS: &[Part] = parts! {
    kernels: None,
    without: None,
    columns: None,
    features: Some(MethodName::Seyeddokht),
    one_class: Some(MethodName::Seyeddokht),
    nu: Some(MethodName::Seyeddokht),
    fusion: Some(MethodName::Pirpred),
    strength: Some(MethodName::Pirpred),
    neighbours: Some(MethodName::Pirpred),
    kmers: Some(MethodName::Pirpred),
    cutoff: Some(MethodName::Zhang),
    kernel: None,
    landmarks: None,
    cost: None,
    gamma: None,
    positive_weight: None,
};

impl Part {
    fn option(&self) -> String {
        self.field.replace('_', "-")
    }

    /// Gives this part of `given` to its owner if that is among `shares`, else to each that can take it.
    fn share(&self, given: &TrainOptions, shares: &mut [TrainOptions]) -> Result<()> {
        let by_blocks =
            || TrainOptions { kernels: given.kernels.clone(), ..TrainOptions::default() }.preset();
        let owner = if self.field == "kernels" { Some(by_blocks()) } else { self.owner };
        let owner = owner.filter(|&owner| shares.iter().any(|share| share.method == Some(owner)));
        let take = |share: &mut TrainOptions| {
            let mut tried = share.clone();
            (self.copy)(given, &mut tried);
            tried.wanted().map(|_| *share = tried)
        };
        let offered = shares.iter_mut().filter(|share| owner.is_none() || share.method == owner);
        offered.map(take).reduce(|first, next| if next.is_ok() { next } else { first }).unwrap_or(Ok(()))
    }
}

/// The options of each of `methods`. A single method gets all of `given`, and must be able to take it.
fn share_among(methods: &[MethodName], given: &TrainOptions) -> Result<Vec<TrainOptions>> {
    if methods.len() < 2 {
        return Ok(vec![TrainOptions { method: methods.first().copied().or(given.method), ..given.clone() }]);
    }
    let mut common = given.clone();
    PARTS.iter().for_each(|part| (part.copy)(&TrainOptions::default(), &mut common));
    let mut shares: Vec<_> =
        methods.iter().map(|&method| TrainOptions { method: Some(method), ..common.clone() }).collect();
    PARTS.iter().filter(|part| (part.is_set)(given)).try_for_each(|part| part.share(given, &mut shares))?;
    Ok(shares)
}

/// The values to try for one parameter, written `neighbours=1,2,4`, `k=1..10` or `gamma=0.01,0.1`.
#[derive(Clone, Debug)]
pub struct Sweep {
    part: &'static Part,
    /// Each value, and options that hold it alone.
    values: Vec<(Value, TrainOptions)>,
}

impl Sweep {
    /// Whether the values are numbers, which a plot can put on an axis.
    pub fn is_numeric(&self) -> bool {
        self.values.iter().all(|(value, _)| value.is_number())
    }
}

/// One item of a sweep's list: a number, a word, or whole numbers from one to another.
fn values_in(item: &str) -> Vec<Value> {
    let range =
        item.split_once("..").and_then(|(first, last)| Some(first.parse::<u64>().ok()?..=last.parse().ok()?));
    match (range.filter(|range| !range.is_empty()), item.parse::<u64>(), item.parse::<f64>()) {
        (Some(range), ..) => range.take(MAX_SWEEP_VALUES + 1).map(Value::from).collect(),
        (_, Ok(whole), _) => vec![whole.into()],
        (_, _, Ok(number)) if number.is_finite() => vec![number.into()],
        _ => vec![item.into()],
    }
}

impl FromStr for Sweep {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (name, list) = text.split_once('=').unwrap_or((text, ""));
        let name = name.trim().to_lowercase();
        let name = match name.as_str() {
            "k" | "neighbors" => "neighbours",
            "γ" => "gamma",
            "c" => "cost",
            "t" => "cutoff",
            other => other,
        };
        let sweepable = || PARTS.iter().filter(|part| !["one_class", "kmers"].contains(&part.field));
        let part = sweepable().find(|part| part.option() == name.replace('_', "-")).ok_or_else(|| {
            let names = sweepable().map(Part::option).collect::<Vec<_>>().join(", ");
            Error::Usage(format!("'{name}' cannot be swept; write NAME=VALUES, where NAME is one of {names}"))
        })?;
        let items = list.split(',').map(str::trim).filter(|item| !item.is_empty());
        let values: Vec<Value> = items.flat_map(values_in).collect();
        if !(1..=MAX_SWEEP_VALUES).contains(&values.len()) {
            return Err(Error::Usage(format!(
                "give 1 to {MAX_SWEEP_VALUES} values, as in gamma=0.01,0.1 or k=1..10"
            )));
        }
        let with_options = |value: Value| {
            let word = value.as_str().map(str::to_lowercase);
            let mut spellings = [word.clone().map_or(value.clone(), Value::from), json!([word])].into_iter();
            let options =
                spellings.find_map(|value| serde_json::from_value(json!({ part.field: value })).ok());
            Ok((
                value.clone(),
                options.ok_or_else(|| Error::Usage(format!("{value} is no value of --{name}")))?,
            ))
        };
        Ok(Self { part, values: values.into_iter().map(with_options).collect::<Result<_>>()? })
    }
}

/// The place of a result in a sweep.
#[derive(Clone, Debug, Serialize)]
pub struct SweepPoint {
    /// The method.
    pub method: MethodName,
    /// The parameter, named as its option is.
    pub parameter: String,
    /// Its value: a number or a word.
    pub value: Value,
}

/// Methods to be cross-validated on the same folds.
#[derive(Debug)]
pub struct Comparison {
    candidates: Vec<(TrainOptions, Option<SweepPoint>)>,
    wanted: Wanted,
    notes: Vec<String>,
}

impl Comparison {
    /// Each of `methods`, or the one that `options` mean, at each value of `sweep`.
    ///
    /// Among several methods, an option from one paper goes to that paper's method, and any other to
    /// every method that can take it.
    pub fn new(methods: &[MethodName], options: &TrainOptions, sweep: Option<&Sweep>) -> Result<Self> {
        let methods: Vec<MethodName> = (0..methods.len())
            .filter(|&at| !methods[..at].contains(&methods[at]))
            .map(|at| methods[at])
            .collect();
        let candidates = match sweep {
            Some(sweep) => swept(&methods, options, sweep)?,
            None => share_among(&methods, options)?.into_iter().map(|share| (share, None)).collect(),
        };
        let mut wanted = Wanted { labels: true, ..Wanted::default() };
        for (options, _) in &candidates {
            let more = options.wanted()?;
            (wanted.loci, wanted.numbers) = (wanted.loci || more.loci, wanted.numbers || more.numbers);
        }
        let note = |part: &Part| {
            let takes = |method: &&MethodName| {
                candidates.iter().any(|(share, _)| share.method == Some(**method) && (part.is_set)(share))
            };
            let takers: Vec<String> = methods.iter().filter(takes).map(MethodName::to_string).collect();
            (1..methods.len())
                .contains(&takers.len())
                .then(|| format!("--{} applies only to {}", part.option(), takers.join(" and ")))
        };
        Ok(Self { notes: PARTS.iter().filter_map(note).collect(), candidates, wanted })
    }

    /// The columns of an input that any of the methods may use.
    pub fn wanted(&self) -> Wanted {
        self.wanted
    }

    /// Which methods took the options that not all of them did.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// [`cross_validate`] on these methods.
    pub fn cross_validate(
        &self,
        data: &TrainingData,
        protocol: &Protocol,
        references: &References,
        job: &Job,
    ) -> Result<Evaluation> {
        let named = |(options, point): &(TrainOptions, Option<SweepPoint>)| match point {
            Some(SweepPoint { method, parameter, value }) => {
                let value = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
                (format!("{method}, {parameter}={value}"), options.clone())
            }
            None => (options.preset().to_string(), options.clone()),
        };
        let mut evaluation = cross_validate(
            data,
            &Vec::from_iter(self.candidates.iter().map(named)),
            protocol,
            references,
            job,
        )?;
        evaluation
            .methods
            .iter_mut()
            .zip(&self.candidates)
            .for_each(|(outcome, (_, point))| outcome.sweep.clone_from(point));
        Ok(evaluation)
    }
}

/// Each method at each value, or once if it does not take the parameter.
fn swept(
    methods: &[MethodName],
    options: &TrainOptions,
    Sweep { part, values }: &Sweep,
) -> Result<Vec<(TrainOptions, Option<SweepPoint>)>> {
    if (part.is_set)(options) {
        return Err(Error::Usage(format!("--{} is both set and swept; leave one out", part.option())));
    }
    let mut by_method: Vec<Vec<(TrainOptions, Option<SweepPoint>)>> = vec![Vec::new(); methods.len().max(1)];
    for (value, alone) in values {
        let mut options = options.clone();
        (part.copy)(alone, &mut options);
        for (share, earlier) in share_among(methods, &options)?.into_iter().zip(&mut by_method) {
            let point = (part.is_set)(&share).then(|| SweepPoint {
                method: share.preset(),
                parameter: part.option(),
                value: value.clone(),
            });
            if point.is_some() || earlier.iter().all(|(_, point)| point.is_some()) {
                earlier.push((share, point));
            }
        }
    }
    Ok(by_method.concat())
}

#[cfg(test)]
mod tests {
    use MethodName::{Pibomd, Pirpred, Seyeddokht, Zhang};

    use super::*;

    fn compare(methods: &[MethodName], options: Value, sweep: Option<&str>) -> Result<Comparison> {
        Comparison::new(
            methods,
            &serde_json::from_value(options).unwrap(),
            sweep.map(str::parse).transpose()?.as_ref(),
        )
    }

    #[test]
    fn each_option_goes_to_the_methods_that_it_is_for() {
        let options = json!({"neighbours": 8, "features": "S4", "cutoff": 2, "cost": 4, "kernels": ["km", "kn"], "seed": 7});
        let comparison = compare(&[Pirpred, Seyeddokht, Zhang, Pibomd, Zhang], options, None).unwrap();
        let taken = |(share, _): &(TrainOptions, _)| {
            assert_eq!(share.seed, Some(7));
            PARTS
                .iter()
                .filter(|part| (part.is_set)(share))
                .map(|part| part.field)
                .collect::<Vec<_>>()
                .join(" ")
        };
        let taken: Vec<String> = comparison.candidates.iter().map(taken).collect();
        assert_eq!(taken, ["kernels neighbours cost", "features cost", "cutoff", "cost"]);
        assert!(comparison.notes().contains(&"--neighbours applies only to pirpred".to_owned()));
    }

    #[test]
    fn a_method_without_the_swept_parameter_runs_once() {
        let comparison = compare(&[Zhang, Pirpred], json!({}), Some("k=1..3, 8")).unwrap();
        let neighbours: Vec<_> = comparison.candidates.iter().map(|(share, _)| share.neighbours).collect();
        assert_eq!(neighbours, [None, Some(1), Some(2), Some(3), Some(8)]);
        let comparison = compare(&[], json!({}), Some("kernels=km,kd+kn")).unwrap();
        assert_eq!(comparison.candidates[1].0.kernels, ["kd+kn"]);
    }

    #[test]
    fn options_that_no_method_takes_and_bad_sweeps_are_refused() {
        for (options, sweep, fault) in [
            (json!({"neighbours": 8}), None, "--neighbours needs"),
            (json!({"cost": -1}), None, "--cost must be"),
            (json!({"gamma": 1}), Some("γ=1,2"), "both set and swept"),
            (json!({}), Some("gamma=1,nan"), "no value of --gamma"),
            (json!({}), Some("k=2.5"), "no value of --neighbours"),
            (json!({}), Some("cost=1..999999999999"), "1 to 200 values"),
            (json!({}), Some("seed=1,2"), "cannot be swept"),
        ] {
            let message = compare(&[Zhang, Pibomd], options, sweep).unwrap_err().to_string();
            assert!(message.contains(fault), "{message}");
        }
    }
}

//! Which node a run is, and which share it takes: from the options, or else from the scheduler.

use crate::error::setup_error;
use crate::project::Shard;
use crate::store::parse_node_name;
use anyhow::Result;

#[derive(Clone, clap::Args)]
#[group(skip)]
pub struct Arguments {
    /// This campaign's name among those that share the output folder [default: main; afl for a
    /// driver; shard-K for a shard]
    #[arg(long, value_name = "NAME", value_parser = parse_node_name)]
    node: Option<String>,

    /// Fuzz only share K of N, counting from 0 or from 1. With auto/N, K is Slurm's array index or
    /// Kubernetes' completion index [default: in a Slurm array, one share for each task]
    #[arg(long, value_name = "K/N", value_parser = parse_share)]
    shard: Option<Share>,
}

#[derive(Clone, Copy)]
struct Share {
    /// None for `auto`, where the scheduler's environment gives the number.
    number: Option<u32>,
    count: u32,
}

fn parse_share(text: &str) -> Result<Share, String> {
    let share = text.split_once('/').and_then(|(number, count)| {
        let number = if number == "auto" { None } else { Some(number.parse().ok()?) };
        Some(Share { number, count: count.parse().ok()? })
    });
    share
        .filter(|share| share.count > 0 && share.number.is_none_or(|number| number <= share.count))
        .ok_or_else(|| "write K/N with K at most N, as in 2/8, or auto/N".to_owned())
}

#[derive(Debug, PartialEq, Eq)]
pub struct Role {
    /// None for the usual node.
    pub node: Option<String>,
    pub shard: Option<Shard>,
}

impl Arguments {
    pub fn role(&self) -> Result<Role> {
        self.role_in(|name| std::env::var(name).ok()?.parse().ok())
    }

    fn role_in(&self, variable: impl Fn(&str) -> Option<u32>) -> Result<Role> {
        let slurm = |name| variable(&format!("SLURM_ARRAY_TASK_{name}"));
        let task = slurm("ID").or_else(|| variable("JOB_COMPLETION_INDEX"));
        let step = slurm("STEP").unwrap_or(1).max(1);
        let (number, shard) = match (self.shard, task) {
            (Some(Share { number: Some(number), count }), _) => {
                (Some(number), Some((number, count)))
            }
            (Some(Share { count, .. }), Some(task)) => (Some(task), Some((task / step, count))),
            (Some(_), None) => {
                let cause = "--shard auto/N needs SLURM_ARRAY_TASK_ID or JOB_COMPLETION_INDEX, and neither holds a number";
                return Err(setup_error(
                    cause,
                    "start it as an array or an indexed Job, or write K/N",
                ));
            }
            (None, None) => (None, None),
            (None, Some(task)) => {
                let count = slurm("COUNT").filter(|&count| count > 0);
                let span =
                    slurm("MIN").zip(slurm("MAX")).map(|(min, max)| max.abs_diff(min) / step);
                if count.zip(span).is_some_and(|(count, span)| count - 1 != span) {
                    let cause = "the Slurm array has gaps, so its size is not the number of shards";
                    return Err(setup_error(cause, "give that number with --shard auto/N"));
                }
                (Some(task), count.map(|count| (task / step, count)))
            }
        };
        Ok(Role {
            node: self.node.clone().or(number.map(|number| format!("shard-{number}"))),
            // Any N numbers in a row leave all N remainders, so K may count from 0 or from 1.
            shard: shard.map(|(number, count)| Shard { index: number % count, count }),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn role(
        shard: Option<&str>,
        variables: &[(&str, u32)],
    ) -> Result<(String, Option<(u32, u32)>)> {
        let arguments =
            Arguments { node: None, shard: shard.map(|text| parse_share(text).unwrap()) };
        let value =
            |name: &str| variables.iter().find(|(end, _)| name.ends_with(end)).map(|it| it.1);
        let Role { node, shard } = arguments.role_in(value)?;
        Ok((node.unwrap_or_default(), shard.map(|shard| (shard.index, shard.count))))
    }

    #[test]
    fn the_scheduler_names_the_node_and_its_share() {
        let array = |id, min, max, count, step| {
            [("_ID", id), ("_MIN", min), ("_MAX", max), ("_COUNT", count), ("_STEP", step)]
        };
        let named = |number: u32, shard| (format!("shard-{number}"), shard);
        assert_eq!(role(None, &[]).unwrap(), (String::new(), None));
        assert_eq!(role(None, &array(4, 1, 4, 4, 1)).unwrap(), named(4, Some((0, 4))));
        assert_eq!(role(None, &array(15, 5, 25, 3, 10)).unwrap(), named(15, Some((1, 3))));
        assert!(role(None, &array(7, 2, 7, 2, 1)).is_err());
        assert_eq!(role(Some("auto/8"), &array(7, 2, 7, 2, 1)).unwrap(), named(7, Some((7, 8))));
        assert_eq!(role(Some("1/2"), &array(7, 0, 7, 8, 1)).unwrap(), named(1, Some((1, 2))));
        assert_eq!(role(Some("auto/3"), &[("_INDEX", 2)]).unwrap(), named(2, Some((2, 3))));
        assert_eq!(role(None, &[("_INDEX", 2)]).unwrap(), named(2, None));
        assert!(role(Some("auto/3"), &[]).is_err());
    }

    #[test]
    fn a_share_beyond_the_count_is_refused() {
        for text in ["5/4", "0/0", "2", "a/b", "-1/4"] {
            assert!(parse_share(text).is_err(), "{text}");
        }
    }
}

//! The log through which the searches of one unit share what they find. Each worker has a search of
//! its own, so no lock is held while inputs are made or run.

use super::corpus::{Entry, Worth};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

#[derive(Clone)]
pub enum News {
    /// A run has reached this bucket of hit counts in this entry of the coverage map.
    Feature { entry: usize, bucket: u8 },
    /// This conjunct of a precondition has held for the first time.
    Met { conjunct: usize },
    /// An input has joined the corpus.
    Kept(Arc<Entry>, Worth),
}

#[derive(Default)]
pub struct Board {
    seen: BTreeMap<usize, u8>,
    met: BTreeSet<usize>,
    news: Vec<News>,
}

impl Board {
    /// Gives how many of the features are new to all searches. So of two workers that find the same
    /// feature, only one saves its input.
    pub fn claim(&mut self, features: &[(usize, u8)]) -> usize {
        let before = self.news.len();
        for &(entry, bucket) in features {
            let buckets = self.seen.entry(entry).or_default();
            if *buckets & bucket == 0 {
                *buckets |= bucket;
                self.news.push(News::Feature { entry, bucket });
            }
        }
        self.news.len() - before
    }

    /// Records that a conjunct has held. Tells whether that is new.
    pub fn meet(&mut self, conjunct: usize) -> bool {
        let is_new = self.met.insert(conjunct);
        self.news.extend(is_new.then_some(News::Met { conjunct }));
        is_new
    }

    pub fn keep(&mut self, entry: Entry, worth: Worth) {
        self.news.push(News::Kept(Arc::new(entry), worth));
    }

    /// The news after the first `known` items.
    pub fn since(&self, known: usize) -> Vec<News> {
        self.news[known..].to_vec()
    }
}

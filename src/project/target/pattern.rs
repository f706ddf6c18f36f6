//! The patterns of `--target` and `--exclude`.

use std::path::Path;
use wildmatch::WildMatch;

/// Whether `Class`, `Class#method` or `Class#method(int,int[])` matches a method's display name.
pub fn matches_method(pattern: &str, display_name: &str) -> bool {
    let pattern = pattern.split_whitespace().collect::<String>().replace("...", "[]");
    let (wanted, actual) = (Parts::of(&pattern), Parts::of(display_name));
    let class = WildMatch::new(&wanted.class.replace('$', "."));
    let qualified = actual.class.replace('$', ".");
    let mut suffixes =
        std::iter::successors(Some(qualified.as_str()), |name| Some(name.split_once('.')?.1));
    let agree = |wanted: Option<&str>, actual: Option<&str>| {
        wanted.is_none_or(|wanted| WildMatch::new(wanted).matches(actual.unwrap_or_default()))
    };
    let simple = |types: &str| {
        types.split(',').filter_map(|ty| ty.rsplit('.').next()).collect::<Vec<_>>().join(",")
    };
    suffixes.any(|name| class.matches(name))
        && agree(wanted.method, actual.method)
        && agree(wanted.parameters.map(simple).as_deref(), actual.parameters)
}

/// Whether a pattern matches the end of a file's path, or of the path of a folder above the file.
pub fn matches_path(pattern: &str, path: &Path) -> bool {
    let pattern = pattern.trim_start_matches("./").trim_start_matches("**/").trim_end_matches('/');
    let path = format!("/{}", path.display());
    let forms = [format!("*/{pattern}"), format!("*/{pattern}/*")];
    if pattern.contains('/') {
        forms.iter().any(|form| WildMatch::new(form).matches(&path))
    } else {
        path.split('/').any(|name| WildMatch::new(pattern).matches(name))
    }
}

/// Whether a pattern can only mean files, and no class.
pub fn names_files(pattern: &str) -> bool {
    pattern.contains('/') || pattern.rsplit('.').next() == Some("java")
}

/// Up to three names to suggest for a pattern that matched none, the most similar first.
pub fn nearest<'a>(pattern: &str, display_names: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let pattern = pattern.to_lowercase();
    let likeness = |name: &str| {
        let lower = name.to_lowercase();
        let parts = Parts::of(&lower);
        let (class, method) =
            (parts.class.rsplit('.').next().unwrap_or_default(), parts.method.unwrap_or_default());
        let forms = [&lower, &format!("{class}#{method}"), parts.class, class, method];
        forms
            .iter()
            .map(|form| strsim::normalized_damerau_levenshtein(&pattern, form))
            .fold(0.0, f64::max)
    };
    let mut scored: Vec<_> = display_names
        .map(|name| (likeness(name), name))
        .filter(|&(score, _)| score >= 0.5)
        .collect();
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    scored.into_iter().take(3).map(|(_, name)| name).collect()
}

struct Parts<'a> {
    class: &'a str,
    method: Option<&'a str>,
    parameters: Option<&'a str>,
}

impl<'a> Parts<'a> {
    fn of(name: &'a str) -> Self {
        let (name, parameters) = name
            .split_once('(')
            .map_or((name, None), |(name, rest)| (name, Some(rest.trim_end_matches(')'))));
        let (class, method) =
            name.split_once('#').map_or((name, None), |(class, method)| (class, Some(method)));
        Self { class: if class.is_empty() { "*" } else { class }, method, parameters }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_names_a_class_a_method_or_one_overload() {
        let name = "shop.Ledger#add(int,String[])";
        for pattern in [
            "Ledger",
            "shop.Ledger",
            "shop.*",
            "Ledger#add",
            "*#a*",
            "#add",
            "Ledger#add(int, java.lang.String...)",
        ] {
            assert!(matches_method(pattern, name), "{pattern}");
        }
        for pattern in ["edger", "shop", "Ledger#ad", "Ledger#add(int)", "Ledger#add()"] {
            assert!(!matches_method(pattern, name), "{pattern}");
        }
    }

    #[test]
    fn a_pattern_names_a_file_or_a_folder() {
        let path = Path::new("src/test/JUnitLedger.java");
        for pattern in ["JUnit*", "test", "test/", "src/test", "./src/*", "**/JUnitLedger.java"] {
            assert!(matches_path(pattern, path), "{pattern}");
        }
        for pattern in ["Ledger.java", "est", "main/"] {
            assert!(!matches_path(pattern, path), "{pattern}");
        }
    }
}

//! "Did you mean" for misspelt names.

/// The candidate that `name` is most likely a misspelling of. Ties go to the alphabet's first, so
/// that the order of the candidates does not matter.
pub fn closest<'c>(name: &str, candidates: impl IntoIterator<Item = &'c str>) -> Option<&'c str> {
    let lowered = name.to_lowercase();
    let limit = name.len() / 3;
    let near =
        |candidate: &&str| *candidate != name && candidate.len().abs_diff(name.len()) <= limit;
    candidates
        .into_iter()
        .filter(near)
        .map(|candidate| (strsim::osa_distance(&lowered, &candidate.to_lowercase()), candidate))
        .filter(|&(distance, _)| distance <= limit)
        .min()
        .map(|(_, candidate)| candidate)
}

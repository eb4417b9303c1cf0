//! Set-up, test and benchmark chores.

fn main() {}

//! Validator, execution and differential tests.

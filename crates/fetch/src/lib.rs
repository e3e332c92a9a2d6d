//! Fetches charts and values into a cache. No other crate has a network client.

//! Maven and Gradle projects, jars, and the cache.

// Package conformance holds the tests and benchmarks that drive the built
// binary. README.md in this folder describes their formats.
package conformance

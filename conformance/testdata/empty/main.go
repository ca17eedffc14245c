// Command empty is the yardstick of the benchmarks: what any Go program costs to start.
package main

func main() {}

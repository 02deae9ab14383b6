// Package bench measures what Beckon costs, beside what it is compared with, and
// prints the tables of docs/performance.md. It holds benchmarks only, for Linux:
//
//	go test -timeout 30m -bench . ./internal/dev/bench
package bench

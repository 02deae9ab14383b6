package main

// whenBarQuits does nothing, because Windows tells of a closed pipe only at the next write.
func whenBarQuits(func()) {}

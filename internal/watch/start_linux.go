package watch

// A status file gives its start time in the unit of proc.Process.Start.
const startIsComparable = true

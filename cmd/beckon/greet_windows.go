package main

import "context"

// greet has nothing to add on Windows, where the app leaves its terminal and says so.
func greet(context.Context) {}

package main

// outlivesSender says that the app gets a message even if the hook has gone before the app accepts it.
const outlivesSender = true

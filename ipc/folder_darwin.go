package ipc

const socketFolder = "Library/Application Support/beckon/run"

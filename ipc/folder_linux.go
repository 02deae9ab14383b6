package ipc

const socketFolder = ".local/state/beckon/run"

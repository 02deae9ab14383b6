package ipc

import (
	"errors"
	"os"
	"strconv"
)

var errForeign = errors.New("the address belongs to another account")

// Address is the socket's path or the pipe's name. BECKON_SOCKET overrides it.
//
// It depends on the home folder and on no XDG variable: the app starts at login
// and the hook from a shell, and often only one of them has those.
func Address() (string, error) {
	if address := os.Getenv("BECKON_SOCKET"); address != "" {
		return chosenAddress(address)
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return "", err
	}
	return homeAddress(home)
}

// digest is FNV-1a, spelt out because the hook cannot afford the imports of package hash.
func digest(s string) string {
	sum := uint64(14695981039346656037)
	for _, c := range []byte(s) {
		sum = (sum ^ uint64(c)) * 1099511628211
	}
	return strconv.FormatUint(sum, 16)
}

package config

import "github.com/pelletier/go-toml/v2/unstable"

// Each type of value checks itself while it is decoded, which is what gives its errors a line.

// badValue points into the document, because the decoder by itself finds the line only for a quoted value.
func badValue(text []byte, problem string) error {
	return unstable.NewParserError(text, "%q %s", text, problem)
}

type formatVersion struct{}

func (*formatVersion) UnmarshalText(text []byte) error {
	if string(text) != "1" {
		return badValue(text, "is not a version that this Beckon reads; it reads 1")
	}
	return nil
}

package config

import (
	"crypto/sha256"
	"os"
)

// HashFiles returns a text that changes when any of a config's files does.
// A file that cannot be read counts as changed, and loading the config then says why.
func HashFiles(files []string) string {
	hash := sha256.New()
	for _, file := range files {
		data, _ := os.ReadFile(file)
		hash.Write(data)
	}
	return string(hash.Sum(nil))
}

package intent

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/pbkdf2"
	"crypto/sha256"
	"crypto/sha512"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// maxIterations bounds the key derivations of one document together. OpenTofu's default is 600,000.
const maxIterations = 10_000_000

const pullAdvice = "pass the output of `tofu state pull`"

// envelope is a file that OpenTofu encrypted.
type envelope struct {
	version string
	meta    map[string]jsontext.Value // by key provider, whose name the user may change
	data    []byte
}

type keyRecipe struct {
	Salt       []byte `json:"salt"`
	Iterations int    `json:"iterations"`
	Hash       string `json:"hash_function"`
	KeyLength  int    `json:"key_length"`
}

func (r *reader) decrypted() (*Document, error) {
	recipes := r.envelope.recipes()
	switch {
	case !r.seen["lineage"]:
		return nil, errors.New("this is an encrypted binary plan; pass the output of `tofu show -json FILE`")
	case r.envelope.version != "v0":
		return nil, fmt.Errorf("encryption version %.10q is newer than this program reads; %s", r.envelope.version, pullAdvice)
	case len(recipes) == 0:
		return nil, errors.New("the state is encrypted with a key provider other than pbkdf2; " + pullAdvice)
	case r.opts.Passphrase == "":
		return nil, errors.New("the state is encrypted; give its passphrase, or " + pullAdvice)
	}
	budget := maxIterations
	for _, recipe := range recipes {
		budget -= recipe.Iterations
		if budget < 0 {
			return nil, fmt.Errorf("the state's key takes more than the limit of %d iterations; %s", maxIterations, pullAdvice)
		}
		plain, err := recipe.open(r.opts.Passphrase, r.envelope.data)
		if err != nil {
			continue
		}
		doc, err := parse(bytes.NewReader(plain), Options{Providers: r.opts.Providers, DataSources: r.opts.DataSources})
		if err == nil && (doc.Serial != r.doc.Serial || doc.Lineage != r.doc.Lineage) {
			return nil, errors.New("the encrypted state's serial or lineage differs from its envelope's")
		}
		return doc, err
	}
	return nil, fmt.Errorf("%w: the passphrase does not decrypt the state", ErrDenied)
}

func (e envelope) recipes() []keyRecipe {
	var recipes []keyRecipe
	for _, name := range slices.Sorted(maps.Keys(e.meta)) {
		var encoded []byte
		var recipe keyRecipe
		if json.Unmarshal(e.meta[name], &encoded) == nil && json.Unmarshal(encoded, &recipe) == nil &&
			recipe.Iterations > 0 && slices.Contains([]int{16, 24, 32}, recipe.KeyLength) {
			recipes = append(recipes, recipe)
		}
	}
	return recipes
}

func (k keyRecipe) open(passphrase string, sealed []byte) ([]byte, error) {
	newHash := sha512.New
	if k.Hash == "sha256" {
		newHash = sha256.New
	}
	key, err := pbkdf2.Key(newHash, passphrase, k.Salt, k.Iterations, k.KeyLength)
	if err != nil {
		return nil, err
	}
	block, err := aes.NewCipher(key)
	if err != nil {
		return nil, err
	}
	gcm, err := cipher.NewGCMWithRandomNonce(block) // expects the nonce in front, as OpenTofu puts it
	if err != nil {
		return nil, err
	}
	return gcm.Open(nil, nil, sealed, nil)
}

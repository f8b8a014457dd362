package aci

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"path"
	"strconv"
	"strings"

	"github.com/netdrift/netdrift/internal/text/jsondoc"
	"github.com/netdrift/netdrift/model"
)

const (
	maxLiveBytes  = 512 << 20
	maxValueBytes = 8 << 20

	// An object takes about 150 bytes of a real file. These allowances keep memory in proportion to any input.
	bytesPerJSONObject = 44
	bytesPerXMLObject  = 80
	spareObjects       = 1 << 16
)

var (
	errTooLarge  = fmt.Errorf("it is larger than %d MiB", maxLiveBytes>>20)
	errLongValue = fmt.Errorf("a value is longer than %d MiB", maxValueBytes>>20)
)

// decoder gathers the objects of one or more files into one tree.
type decoder struct {
	root      liveObject
	allowance int            // how many more objects there may be
	record    *jsondoc.Value // what a snapshot says of itself
	scratch   jsondoc.Value  // the attributes of the object at hand
}

// Decode reads an APIC's answer or export: in JSON, in XML, or as the .tar.gz of an export policy.
// Objects may be nested, or flat and in any order, or both.
func (p *Platform) Decode(data []byte) (model.Node, error) {
	if len(data) > maxLiveBytes {
		return model.Node{}, errTooLarge
	}
	d := &decoder{allowance: spareObjects}
	read := d.file
	if bytes.HasPrefix(data, []byte("\x1f\x8b")) {
		read = d.archive
	}
	if err := read(data); err != nil {
		return model.Node{}, err
	}
	tree, err := d.root.pack(p.schema.Step())
	if err != nil {
		return model.Node{}, err
	}
	return tree.With(nil, p.decodeRead(d.record)), nil
}

func (d *decoder) file(data []byte) error {
	if bytes.HasPrefix(bytes.TrimSpace(data), []byte("<")) {
		d.allowance += len(data) / bytesPerXMLObject
		return d.xmlFile(data)
	}
	d.allowance += len(data) / bytesPerJSONObject
	return d.jsonFile(data)
}

// archive reads the configuration files of an export. The rest of it holds allocated ids and device packages.
func (d *decoder) archive(data []byte) error {
	unzipped, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return fmt.Errorf("not a .tar.gz: %w", err)
	}
	limited := &io.LimitedReader{R: unzipped, N: maxLiveBytes}
	broken := func(err error) error {
		if limited.N == 0 {
			return fmt.Errorf("unpacked, %w", errTooLarge)
		}
		return fmt.Errorf("the .tar.gz is damaged or cut short: %w", err)
	}
	files := tar.NewReader(limited)
	for {
		header, err := files.Next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return broken(err)
		}
		if !isConfigurationFile(header) {
			continue
		}
		if header.Size > limited.N {
			return fmt.Errorf("unpacked, %w", errTooLarge)
		}
		content, err := io.ReadAll(files)
		if err != nil {
			return broken(err)
		}
		if err := d.file(content); err != nil {
			return fmt.Errorf("%.200q in the archive: %w", header.Name, err)
		}
	}
	// The checksum comes last. Without it, an archive that is cut between two files would pass for a whole one.
	if _, err := io.Copy(io.Discard, limited); err != nil || limited.N == 0 {
		return broken(err)
	}
	if len(d.root.children) == 0 {
		return errors.New("the archive holds no configuration in .json or .xml files")
	}
	return nil
}

func isConfigurationFile(header *tar.Header) bool {
	folder, name := path.Split(header.Name)
	isData := strings.HasSuffix(name, ".json") || strings.HasSuffix(name, ".xml")
	isOther := strings.HasPrefix(name, ".") || strings.Contains(name, "_idfile.") || strings.HasSuffix(folder, "vmmconfigfile/")
	return header.Typeflag == tar.TypeReg && isData && !isOther
}

// refusalError reports an error object in a file. It leaves out the text, which may quote a secret.
func refusalError(attributes *jsondoc.Value) error {
	code, _ := strconv.Atoi(attributes.Get("code").String())
	return fmt.Errorf("it holds the APIC's error %d in place of configuration", code)
}

// checkCount refuses an answer that holds fewer objects than its totalCount.
func checkCount(totalCount string, objects int) error {
	if total, _ := strconv.Atoi(totalCount); total > objects {
		return fmt.Errorf("the answer is partial: it counts %d objects and holds %d", total, objects)
	}
	return nil
}

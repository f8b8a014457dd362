package platform

import "github.com/netdrift/netdrift/model"

// FileChecker is a Platform that can tell a live file which says nothing of a device.
type FileChecker interface {
	// CheckFile is given a file's text and its tree. Unlike a read, a file may be a part of the configuration,
	// since people cut out the part that their intent is about.
	CheckFile(text []byte, tree model.Node) error
}

// DecodeLiveFile is Decode for a file that stands for a device, and refuses one that says nothing of it.
func DecodeLiveFile(p Platform, text []byte) (model.Node, error) {
	tree, err := p.Decode(text)
	if checker, ok := p.(FileChecker); ok && err == nil {
		err = checker.CheckFile(text, tree)
	}
	return tree, err
}

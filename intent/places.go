package intent

// Places says where Terraform code writes its resource blocks, by the address of each instance.
type Places map[string]*Place

// Place is where one block stands. Each position has the form FILE:LINE.
type Place struct {
	Block         string
	IgnoreChanges string
	Attributes    map[string]string

	// Installed is set if the block is in a module that Terraform downloaded, so that the user does not edit it there.
	// It holds that module's source address.
	Installed string
}

// Of returns the position of the first of the attributes that an instance's block writes, else that of the block.
// It is empty for an instance without a block.
func (p Places) Of(address string, attributes ...string) string {
	place := p[address]
	if place == nil {
		return ""
	}
	for _, attribute := range attributes {
		if position, written := place.Attributes[attribute]; written {
			return position
		}
	}
	return place.Block
}

package intent

// Places says where Terraform code writes its resource blocks, by their addresses without instance keys.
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

// Block returns the place of an instance's block, or nil.
func (p Places) Block(address string) *Place {
	if len(p) == 0 {
		return nil
	}
	return p[withoutKeys(address)]
}

// Set records the place of an instance's block.
func (p Places) Set(address string, place *Place) { p[withoutKeys(address)] = place }

// Of returns the position of the first of the attributes that the block writes, else that of the block. It is "" for nil.
func (p *Place) Of(attributes ...string) string {
	if p == nil {
		return ""
	}
	for _, attribute := range attributes {
		if position, written := p.Attributes[attribute]; written {
			return position
		}
	}
	return p.Block
}

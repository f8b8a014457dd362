package model

import "slices"

// maxSpare is the size past which a Builder gives up a buffer that it has emptied.
const maxSpare = 1 << 20

// Builder packs a tree as a decoder meets its nodes, depth first. The zero Builder is ready for Start,
// and one that is used again keeps its buffers. Of two children with one step, the first counts.
type Builder struct {
	// Declaring says that the tree is intent, whose secrets are sealed with SealDeclared.
	Declaring bool

	records []byte     // of the children of every open node
	blocks  []*block   // of their nested records
	keys    []string   // of every open list entry
	secrets []unsealed // of every open node; they wait for the encoding, which may come after them
	open    []openNode
	head    []byte
}

type unsealed struct {
	schema *Schema
	value  string
}

type openNode struct {
	step                           Step
	records, blocks, keys, secrets int // where its own begin
	encoding                       string
	keysSeen                       int
	places                         int
}

// Start begins a tree at step: for a whole tree, the root schema's Step().
func (b *Builder) Start(step Step) {
	b.records, b.blocks, b.keys, b.open = b.records[:0], b.blocks[:0], b.keys[:0], b.open[:0]
	b.secrets = slices.Delete(b.secrets, 0, len(b.secrets))
	b.OpenAt(step)
}

// Open begins a container, or a list entry whose keys will come as leaves, in any order among the rest.
func (b *Builder) Open(schema *Schema) { b.OpenAt(Step{Schema: schema}) }

// OpenAt begins a node whose keys are known. Its key leaves, if they come, are passed over.
func (b *Builder) OpenAt(step Step) {
	b.open = append(b.open, openNode{step: step, records: len(b.records), blocks: len(b.blocks), keys: len(b.keys), secrets: len(b.secrets)})
	if step.key == "" {
		for range step.Schema.Keys {
			b.keys = append(b.keys, "")
		}
	}
}

// Leaf adds a leaf or one entry of a leaf-list. It does not keep value itself.
func (b *Builder) Leaf(schema *Schema, value []byte) {
	top := &b.open[len(b.open)-1]
	switch {
	case schema.key > 0:
		if top.step.key == "" {
			b.keys[top.keys+schema.key-1] = string(value)
			top.keysSeen++
		}
	case schema.IsSecretLeaf():
		b.secrets = append(b.secrets, unsealed{schema, string(value)})
	case schema.Encoding:
		top.encoding = string(value)
		b.Add(schema.Leaf(Hidden))
	case schema.Shape == LeafList:
		b.Add(schema.Leaf(string(value)))
	default:
		if schema.Scrub != nil {
			value = schema.Scrub(value)
		}
		b.records = append(appendHead(b.records, Step{Schema: schema}, 0, false, len(value)), value...)
	}
}

// Add adds a finished node, which must be of a child of the open node's schema.
func (b *Builder) Add(child Node) {
	if !child.Exists() || child.Schema.Shape == Container && !child.HasChildren() {
		return
	}
	child.place = b.nextPlace(child.Schema)
	b.records = appendRecord(b.records, child)
	if child.block != nil {
		b.blocks = append(b.blocks, child.block)
	}
}

// Close ends the innermost open node. It reports false for an entry that lacked a key, which is then empty.
func (b *Builder) Close() bool {
	node, complete := b.pop()
	length := len(b.records) - node.records
	switch {
	case length > inlineLimit || len(b.blocks) > node.blocks:
		b.Add(b.take(node))
	case length > 0 || node.step.Schema.Shape != Container:
		b.head = appendHead(b.head[:0], node.step, b.nextPlace(node.step.Schema), false, length)
		b.records = append(b.records, b.head...)
		copy(b.records[node.records+len(b.head):], b.records[node.records:node.records+length])
		copy(b.records[node.records:], b.head)
	}
	return complete
}

// Finish ends the node that Start began, and returns it.
func (b *Builder) Finish() Node {
	node, _ := b.pop()
	return b.take(node)
}

// Depth returns the number of open nodes.
func (b *Builder) Depth() int { return len(b.open) }

// sealSecrets adds the secret leaves of the innermost open node.
func (b *Builder) sealSecrets() {
	top := &b.open[len(b.open)-1]
	for _, secret := range b.secrets[top.secrets:] {
		seal := secret.schema.Seal
		if b.Declaring {
			seal = secret.schema.SealDeclared
		}
		b.Add(secret.schema.Leaf(seal(secret.value, top.encoding)))
	}
	b.secrets = slices.Delete(b.secrets, top.secrets, len(b.secrets))
}

func (b *Builder) pop() (node openNode, complete bool) {
	if len(b.secrets) > 0 {
		b.sealSecrets()
	}
	node, b.open = b.open[len(b.open)-1], b.open[:len(b.open)-1]
	keys := b.keys[node.keys:]
	if len(keys) > 0 {
		node.step = node.step.Schema.Step(keys...)
		clear(keys) // they may be secrets
		b.keys = b.keys[:node.keys]
	}
	return node, node.keysSeen >= len(keys)
}

func (b *Builder) take(node openNode) Node {
	children := block{records: string(b.records[node.records:])}
	if blocks := b.blocks[node.blocks:]; len(blocks) > 0 {
		children.blocks = slices.Clone(blocks)
		clear(blocks)
	}
	b.records, b.blocks = b.records[:node.records], b.blocks[:node.blocks]
	if cap(b.records) > maxSpare && len(children.records) > len(b.records) {
		b.records = slices.Clone(b.records) // splitting the children takes as much again
	}
	return node.step.Empty().holding(children)
}

func (b *Builder) nextPlace(schema *Schema) int {
	if !schema.Ordered {
		return 0
	}
	top := &b.open[len(b.open)-1]
	top.places++
	return top.places - 1
}

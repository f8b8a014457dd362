// Package system has only tests. They run the real binary and real NATS servers as child processes, and
// hold them to the manual's promises while things break. docs/testing.md says how to run the long ones.
package system

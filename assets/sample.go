package assets

import "embed"

// Sample holds real logs, in the folder "sample", of the programs in testdata/programs and of testdata/jfr/ProfileDemo.java.
//
//go:embed sample
var Sample embed.FS

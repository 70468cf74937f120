package assets

import "embed"

// Sample holds real logs, in the folder "sample", of the programs in testdata/programs.
//
//go:embed sample
var Sample embed.FS

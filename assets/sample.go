package assets

import "embed"

// Sample holds, in the folder "sample", real logs of the tutorial's program: a run before and after a flag, its AOT cache,
// and Graal's graphs. testdata/sample/make.sh records them.
//
//go:embed sample
var Sample embed.FS

package assets

import "embed"

// Sample holds real logs, in the folder "sample", of the programs in testdata/programs.
//
//go:embed sample
var Sample embed.FS

// Glyphs holds a one-colour SVG for each view, in the folder "glyphs".
//
//go:embed glyphs
var Glyphs embed.FS

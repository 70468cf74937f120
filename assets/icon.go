package assets

import _ "embed"

//go:generate rsvg-convert --width 512 --output icon.png icon.svg

// Icon is the program's icon, a PNG of 512 by 512 pixels.
//
//go:embed icon.png
var Icon []byte

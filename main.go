// Hotlens turns HotSpot JVM logs into interactive diagrams.
package main

import (
	_ "embed"
	"os"

	"github.com/hotlens/hotlens/app"
)

//go:embed FyneApp.toml
var metadata []byte

func main() { os.Exit(app.Main(metadata)) }

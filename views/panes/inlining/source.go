package inlining

import (
	"errors"
	"fmt"
	"strings"

	"github.com/hotlens/hotlens/analysis/classes"
	"github.com/hotlens/hotlens/analysis/jit"
	"github.com/hotlens/hotlens/views/diagram"
	"github.com/hotlens/hotlens/views/report"
)

// sourceBlocks shows a call's source line and bytecode, as far as the user has dropped the caller's files.
func sourceBlocks(library *classes.Library, site jit.Site) []report.Block {
	if site.Caller == nil || library.Empty() {
		return nil
	}
	size := site.Compilation.BytecodeSize
	if above, ok := site.Compilation.Site(site.Path[:len(site.Path)-1]); ok {
		size = int(above.Call.Size)
	}
	method, err := library.Method(*site.Caller, size)
	if mismatch, ok := errors.AsType[*classes.Mismatch](err); ok {
		return []report.Block{report.Callout("The class file is not used", mismatch.Error(), diagram.Caution)}
	}
	if err != nil || method.At(int(site.Call.BCI)) == nil {
		return nil
	}
	bytecode := method.At(int(site.Call.BCI))
	blocks := []report.Block{report.Heading("In the caller")}
	if source, err := library.Source(site.Caller.Class, method.SourceFile); err == nil && bytecode.Line >= 1 && bytecode.Line <= len(source.Lines) {
		blocks = append(blocks, report.Code(fmt.Sprintf("%d: %s", bytecode.Line, diagram.Shorten(strings.TrimSpace(source.Lines[bytecode.Line-1]), 300))))
	} else if bytecode.Line >= 1 {
		blocks = append(blocks, report.Code(fmt.Sprintf("%s, line %d", method.SourceFile, bytecode.Line)))
	}
	return append(blocks, report.Code(fmt.Sprintf("@%d %s %s", bytecode.BCI, bytecode.Mnemonic, bytecode.Operands)).Toned(diagram.Routine))
}

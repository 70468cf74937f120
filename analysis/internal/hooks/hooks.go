// Package hooks lends the loader some unexported functions of the public packages, whose exported forms are
// deprecated. The functions can't move to an internal package, since those forms have to call them. Their types
// can't be named here for the same reason, so each user asserts the type once, as the program starts.
package hooks

// Package jit sets these.
var (
	MergeLogs  any // func(primary, secondary *jit.Log) *jit.Log
	ConcatLogs any // func(earlier, later *jit.Log) *jit.Log
)

// Package source sets these.
var (
	Spool     any // func(context.Context, string, io.Reader) (*source.File, error)
	JoinFiles any // func(...*source.File) *source.File
)

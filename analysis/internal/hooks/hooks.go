// Package hooks lends the loader some unexported functions of the public packages, which are no part of their API
// or have deprecated exported forms. The functions can't move to an internal package, since they belong to public
// types. Those can't be named here, so each user asserts a function's type once, as the program starts.
package hooks

// Package jit sets these.
var (
	MergeLogs  any // func(primary, secondary *jit.Log) *jit.Log
	ConcatLogs any // func(earlier, later *jit.Log) *jit.Log
)

// Package source sets these.
var (
	NewFile   any // func(path string, text *unpack.Text) *source.File
	JoinFiles any // func(...*source.File) *source.File
)

// Package classes sets these.
var (
	IsClassOrSource, IsJar any // func(name string) bool
	IndexMember            any // func(s *classes.Store, origin string, m unpack.Member)
	IndexJar               any // func(s *classes.Store, origin string, jar *unpack.Text) error
	StoreChanged           any // func(*classes.Store) bool
)

//go:build !unix

package wasmcache

// isPrivate is true on Windows, where the cache folder and the temporary folder both lie in the user's profile.
func isPrivate(string) bool { return true }

package record

import (
	"bytes"
	"encoding/binary"
	"os"
	"path/filepath"
	"strings"

	"github.com/hotlens/hotlens/analysis/recording"
	"github.com/hotlens/hotlens/views/words"
)

// publishProfile joins the recorder's files into a profile in dir, which appears whole and without the values of -D
// options. The notices say what else is in it that shouldn't be sent on.
func publishProfile(dir, name string, parts ...string) (notices []string, err error) {
	var data []byte
	for _, part := range parts {
		chunks, err := os.ReadFile(part)
		if err != nil {
			return nil, err
		}
		data = append(data, chunks...)
	}
	maskOptions(data)
	if exposed := exposedBy(data); len(exposed) > 0 {
		notices = []string{name + " holds the JVM's " + strings.Join(exposed, " and ") +
			", because another recording in it asked for them; think twice before you send it on"}
	}
	draft := filepath.Join(dir, recording.Folder, profileFile+".part")
	if err := os.WriteFile(draft, data, 0o600); err != nil {
		return nil, err
	}
	return notices, os.Rename(draft, filepath.Join(dir, name))
}

// utf8Tag starts a string in a recording. Its length and its bytes follow.
const utf8Tag = 3

// cutString returns the string at the start of data, and what follows it, or nil for both.
func cutString(data []byte) (text, rest []byte) {
	if len(data) == 0 || data[0] != utf8Tag {
		return nil, nil
	}
	length, n := binary.Uvarint(data[1:])
	if n <= 0 || length > uint64(len(data)-1-n) {
		return nil, nil
	}
	return data[1+n:][:length], data[1+n:][length:]
}

// maskOptions overwrites the private values among the JVM's options. Hotlens needs jdk.JVMInformation for the process
// id and the flags, and no setting leaves a field out. The event starts with three strings: the JVM's name, which ends
// in " VM", its version and its options.
func maskOptions(data []byte) {
	for found := true; found; {
		_, data, found = bytes.Cut(data, []byte(" VM"))
		if version, rest := cutString(data); bytes.Contains(version, []byte(" JRE ")) {
			options, _ := cutString(rest)
			copy(options, words.MaskPrivateValues(string(options)))
		}
	}
}

// exposedBy names the private events in a recording, by keys that every environment and every JVM has. The recorder
// merges the settings of all recordings that run at once, so ours can't keep these out.
func exposedBy(data []byte) []string {
	// A method or a label can have the name of a key, but not such a value after it.
	holds := func(key, inValue string) bool {
		for _, rest := range bytes.Split(data, append([]byte{utf8Tag, byte(len(key))}, key...))[1:] {
			if value, _ := cutString(rest); bytes.Contains(value, []byte(inValue)) {
				return true
			}
		}
		return false
	}
	var exposed []string
	if holds("PATH", "/") || holds("HOME", "/") || holds("Path", `:\`) {
		exposed = append(exposed, "environment variables")
	}
	if holds("java.vm.specification.name", "Virtual Machine") {
		exposed = append(exposed, "system properties")
	}
	return exposed
}

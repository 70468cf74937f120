package words

import "strings"

// MaskPrivateValues hides the values that ShareableFlags leaves out, with an asterisk for each byte, so that a JVM's
// options keep their length inside a binary file.
func MaskPrivateValues(options string) string {
	args, inValue := strings.Split(options, " "), false
	for i, arg := range args {
		name := privateOption.FindString(arg)
		if inValue = name != "" || inValue && !ownOption.MatchString(arg); inValue {
			args[i] = name + strings.Repeat("*", len(arg)-len(name))
		}
	}
	return strings.Join(args, " ")
}

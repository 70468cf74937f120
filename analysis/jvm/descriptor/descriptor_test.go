package descriptor

import "testing"

func TestJava(t *testing.T) {
	for descriptor, want := range map[string][2]string{
		"(I[[JLa/B$C;)V": {"(int, long[][], B$C)", "void"},
		"()[La/B;":       {"()", "B[]"},
		"Z":              {"", "boolean"},
		"(QLa/Cu":        {"(?, Cu)", ""},
		"([":             {"([)", ""},
		"":               {},
	} {
		if parameters, result := Java(descriptor); [2]string{parameters, result} != want {
			t.Errorf("%q gave %q and %q", descriptor, parameters, result)
		}
	}
}

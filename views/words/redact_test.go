package words

import (
	"cmp"
	"testing"
)

func TestRedact(t *testing.T) {
	for text, want := range map[string]string{
		"-Xlog:jit*:file=/home/al/jit.log:uptime":      "-Xlog:jit*:file=…/jit.log:uptime",
		"from file:///home/al/a.jar!/p/A.class":        "from file://…/a.jar!/p/A.class",
		"/home/al/a.jar:/opt/b.jar":                    "…/a.jar:…/b.jar",
		`-cp C:\Users\al\a.jar;\\host\al\b.jar`:        "-cp …/a.jar;…/b.jar",
		"from file:/C:/Users/al/a.jar":                 "from file:/…/a.jar",
		"C  [/home/al/libx.so+0x12]":                   "C  […/libx.so+0x12]",
		"Expected -Djava.class.path=my secret -Xss1m":  "Expected -Djava.class.path=<omitted>",
		"args='-agentlib:jdwp=address=8000'":           "args='-agentlib:jdwp=<omitted>",
		"/Users/Al J. Smith/My Work/jit.log":           "…/jit.log",
		`C:\Users\al\OneDrive - Acme Ltd\a.jar`:        "…/a.jar",
		`C:\Program Files (x86)\Acme\a.jar`:            "…/a.jar",
		"/home/o'brien/acme/a.jar":                     "…/a.jar",
		`C:\Users\al\Al's Work\acme\a.jar`:             "…/a.jar",
		"/srv/the Smiths' files/kids'/'90s/a.jar":      "…/a.jar",
		"-XX:LogFile=/home/o&apos;brien/acme/jit.log":  "-XX:LogFile=…/jit.log",
		`'/home/o'"'"'brien/acme/a.jar'`:               "'…/a.jar'",
		"<f name='/home/o'brien/a.log' k='p/A'/>":      "<f name='…/a.log' k='p/A'/>",
		"<f dir='/home/al/lib' k='p/A' to='/opt/b'/>":  "<f dir='…/lib' k='p/A' to='…/b'/>",
		"'/home/al/lib' lacks 'p/A'":                   "'…/lib' lacks 'p/A'",
		"/home/al/a.jar has java/util/Map":             "…/a.jar has java/util/Map",
		"/home/al/lib -Xlog:gc/x /opt/b/c":             "…/lib -Xlog:gc/x …/c",
		"-javaagent:a.jar -Dk=<omitted> -XX:Size=3":    "",
		"java/util/Map get (Ljava/lang/Object;)V":      "",
		"A$$Lambda/0x0001::run in jrt:/java.base":      "",
		"see https://bugreport.java.com/bugreport/a.b": "",
		"<klass name='[Ljava/lang/String;'/></parse>":  "",
	} {
		if got := Redact(text); got != cmp.Or(want, text) {
			t.Errorf("%s became %s", text, got)
		}
	}
}

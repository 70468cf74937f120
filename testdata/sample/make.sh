#!/bin/bash
# Records the built-in sample, assets/sample, anew. Run it from the repository's root, on an idle Linux machine with zstd:
#
#   bash testdata/sample/make.sh JDK25_HOME GRAALVM17_HOME
set -euo pipefail
jdk=$1 graal=$2 root=$PWD work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
CGO_ENABLED=0 go build -o "$work/" .
cd "$work"
mkdir -p out/{0-before,1-after,2-aot,3-graal}
"$jdk/bin/javac" -g --release 17 -d classes "$root/testdata/programs/Fraud.java"
"$jdk/bin/jar" --create --file fraud.jar --main-class Fraud -C classes . -C "$root/testdata/programs" Fraud.java
./hotlens record --print-settings >hotlens.jfc # the JDK's own settings record the environment

# The flags are those of "hotlens record", with relative paths, since a recording and a graph dump keep them.
logged=(-Xbatch -XX:+UnlockDiagnosticVMOptions -XX:+LogCompilation -XX:LogFile=jit.log -XX:-DisplayVMOutput -XX:CompileCommand=quiet)
profiled=("${logged[@]}" -XX:+DebugNonSafepoints -XX:StartFlightRecording=settings=./hotlens.jfc,filename=profile.jfr
  -XX:CompileCommand=print,{Shop::distance,Payment::parse,Fraud::screen})
"$jdk/bin/java" "${profiled[@]}" -jar fraud.jar
mv jit.log profile.jfr out/0-before
"$jdk/bin/java" "${profiled[@]}" -XX:-DontCompileHugeMethods -jar fraud.jar
mv jit.log profile.jfr out/1-after

# Production takes a path that training didn't, so some classes miss the cache.
./hotlens record --for aot --dir aot -- "$jdk/bin/java" -jar fraud.jar
"$jdk/bin/java" -XX:AOTCache=aot/app.aot -Xlog:class+load,cds,aot:file=aot/production.log:uptime,level,tags -jar fraud.jar --top
mv aot/aot.map aot/{training,assembly,production}.log out/2-aot

"$graal/bin/java" "${logged[@]}" -XX:-UseOnStackReplacement -XX:+PrintInlining -Dgraal.{TraceInlining=true,Dump=:2,MethodFilter=Shop.*} \
  -Dgraal.{TrackNodeSourcePosition=true,PrintGraph=File,PrintBackendCFG=false,DumpPath=graphs} -jar fraud.jar
mv jit.log out/3-graal
for dump in graphs/*.bgv; do
  method=${dump#*[}
  mv "$dump" "out/3-graal/${method%%(*}.bgv" # brackets don't suit every file system, nor go:embed
done

sed -i -e "s|$work|/app|g" -e "s|$jdk|/jdk|g" -e "s|$graal|/jdk|g" out/*/*.{log,map}
if grep -rlaF -e "$work" -e "$jdk" -e "$graal" -e "$HOME/" -e "$PATH" out; then
  echo "These files give away a path of this machine." >&2
  exit 1
fi
zstd -19 --long -q --rm out/*/*
cp fraud.jar out
rm -rf "$root/assets/sample"
mv out "$root/assets/sample"

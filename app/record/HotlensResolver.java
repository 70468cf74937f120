import java.lang.invoke.MethodHandles.Lookup;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * An agent that spares C2 its "unloaded" traps. It resolves the class entries in the constant pools of all the
 * program's classes that the main class leads to. Since initializers have effects, it runs only those of the
 * classes that are being recorded and of the classes that these name. Then it has the recorded methods compiled.
 */
public final class HotlensResolver {
    private static final ClassLoader PROGRAM = ClassLoader.getSystemClassLoader();
    private static final Pattern TYPE_IN_DESCRIPTOR = Pattern.compile("L([\\w$/]+);");

    /** The argument is the main class, a comma, and a part of the name of the recorded classes or methods. */
    public static void premain(String argument) {
        String[] parts = argument.split(",", 2);
        try {
            // All is resolved first, since an initializer can call, and so compile, a recorded method.
            Set<Class<?>> needed = resolveFrom(parts[0], parts[1]);
            for (Class<?> type : needed) {
                find(type.getName(), true, type.getClassLoader());
            }
            Field trusted = Lookup.class.getDeclaredField("IMPL_LOOKUP");
            trusted.setAccessible(true);
            for (Class<?> type : needed) {
                if (type.getClassLoader() == PROGRAM && isRecorded(type, parts[1])) {
                    link(type, (Lookup) trusted.get(null));
                }
            }
        } catch (ReflectiveOperationException | RuntimeException e) {
            System.err.println("hotlens: classes could not be resolved ahead, so expect traps: " + e);
        }
    }

    /** Returns the classes to initialize. */
    private static Set<Class<?>> resolveFrom(String mainClass, String recorded) throws ReflectiveOperationException {
        Set<Class<?>> visited = new HashSet<>(), needed = new LinkedHashSet<>();
        Deque<Class<?>> waiting = new ArrayDeque<>();
        waiting.add(Class.forName(mainClass, false, PROGRAM));
        while (!waiting.isEmpty()) {
            Class<?> type = waiting.remove();
            if (type.getClassLoader() != PROGRAM || type.isArray() || !visited.add(type)) {
                continue;
            }
            Set<Class<?>> named = resolvePool(type);
            waiting.addAll(named);
            if (isRecorded(type, recorded)) {
                needed.addAll(named);
            }
        }
        return needed;
    }

    /** -Xcomp compiles a method when it is linked, so one that is only ever inlined, or never called, gets a listing too. */
    private static void link(Class<?> type, Lookup lookup) {
        try {
            for (Method method : sorted(type.getDeclaredMethods())) {
                MethodType signature = MethodType.methodType(method.getReturnType(), method.getParameterTypes());
                if (Modifier.isStatic(method.getModifiers())) {
                    lookup.findStatic(type, method.getName(), signature);
                } else {
                    lookup.findVirtual(type, method.getName(), signature);
                }
            }
            for (Constructor<?> constructor : sorted(type.getDeclaredConstructors())) {
                lookup.findConstructor(type, MethodType.methodType(void.class, constructor.getParameterTypes()));
            }
        } catch (ReflectiveOperationException | LinkageError | IllegalArgumentException e) {
            // The rest is compiled at its first call.
        }
    }

    /** The JVM's order can vary between runs, and what is inlined depends on what has been compiled already. */
    private static <T> Collection<T> sorted(T[] members) {
        Map<String, T> byName = new TreeMap<>();
        for (T member : members) {
            byName.put(member.toString(), member);
        }
        return byName.values();
    }

    private static boolean isRecorded(Class<?> type, String recorded) {
        boolean matches = type.getName().contains(recorded);
        try {
            for (Method method : type.getDeclaredMethods()) {
                matches |= method.getName().contains(recorded);
            }
        } catch (LinkageError e) {
            // A signature names an optional dependency that is absent.
        }
        return matches;
    }

    /** Returns the classes that a constant pool names, in class entries or in descriptors. */
    private static Set<Class<?>> resolvePool(Class<?> type) throws ReflectiveOperationException {
        Method poolOf = Class.class.getDeclaredMethod("getConstantPool");
        poolOf.setAccessible(true);
        Object pool = poolOf.invoke(type);
        Method classAt = pool.getClass().getMethod("getClassAt", int.class);
        Method textAt = pool.getClass().getMethod("getUTF8At", int.class);
        Set<Class<?>> named = new LinkedHashSet<>();
        for (int index = (Integer) pool.getClass().getMethod("getSize").invoke(pool) - 1; index > 0; index--) {
            named.add((Class<?>) read(classAt, pool, index));
            Matcher types = TYPE_IN_DESCRIPTOR.matcher(String.valueOf(read(textAt, pool, index)));
            while (types.find()) {
                named.add(find(types.group(1).replace('/', '.'), false, PROGRAM));
            }
        }
        named.remove(null);
        return named;
    }

    /** Returns null for an entry of another kind, or one that can't be resolved. */
    private static Object read(Method getter, Object pool, int index) throws IllegalAccessException {
        try {
            return getter.invoke(pool, index);
        } catch (InvocationTargetException e) {
            return null;
        }
    }

    private static Class<?> find(String name, boolean initialize, ClassLoader loader) {
        try {
            return Class.forName(name, initialize, loader);
        } catch (ClassNotFoundException | LinkageError e) {
            return null;
        }
    }
}

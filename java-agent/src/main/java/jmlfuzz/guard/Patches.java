package jmlfuzz.guard;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The patched classes of the JDK. A campaign's first JVM makes them and saves them in a file, from
 * which the later JVMs start faster.
 */
final class Patches {
    private Patches() {}

    /** The patched class files, by internal name. */
    static Map<String, byte[]> obtain(File scratch, boolean isForTrials) throws IOException {
        File saved =
                new File(scratch.getParentFile(), isForTrials ? "trial-patches" : "guard-patches");
        if (saved.exists()) {
            return read(saved);
        }
        Map<String, byte[]> patches = new HashMap<>();
        for (Map.Entry<String, List<HookPoint>> type : HookPoints.all(isForTrials).entrySet()) {
            patches.put(type.getKey(), Patcher.patch(type.getKey(), type.getValue()));
        }
        // Workers start at the same time. Renaming ensures that none reads a half-written file.
        File draft = new File(scratch, saved.getName());
        write(draft, patches);
        if (!draft.renameTo(saved)) {
            throw new IOException("cannot write " + saved);
        }
        return patches;
    }

    private static Map<String, byte[]> read(File file) throws IOException {
        Map<String, byte[]> patches = new HashMap<>();
        try (DataInputStream in =
                new DataInputStream(new BufferedInputStream(new FileInputStream(file)))) {
            for (int left = in.readInt(); left > 0; left--) {
                patches.put(in.readUTF(), in.readNBytes(in.readInt()));
            }
        }
        return patches;
    }

    private static void write(File file, Map<String, byte[]> patches) throws IOException {
        try (DataOutputStream out = new DataOutputStream(new FileOutputStream(file))) {
            out.writeInt(patches.size());
            for (Map.Entry<String, byte[]> patch : patches.entrySet()) {
                out.writeUTF(patch.getKey());
                out.writeInt(patch.getValue().length);
                out.write(patch.getValue());
            }
        }
    }
}

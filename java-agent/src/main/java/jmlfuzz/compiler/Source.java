package jmlfuzz.compiler;

import java.net.URI;
import java.net.URISyntaxException;
import javax.tools.SimpleJavaFileObject;

/** A source file, as text from the Rust process. */
public final class Source extends SimpleJavaFileObject {
    final int id;
    final String text;
    private final String fileName;
    private int[] byteOffsets;

    public Source(int id, String path, String text) {
        super(uri(path), Kind.SOURCE);
        this.id = id;
        fileName = path.substring(path.lastIndexOf('/') + 1);
        this.text = text;
    }

    /**
     * The real path: javac puts the file's name into the class, and Lombok finds settings by it.
     */
    private static URI uri(String path) {
        try {
            return new URI("file", null, path, null);
        } catch (URISyntaxException malformed) {
            throw new IllegalArgumentException(malformed);
        }
    }

    @Override
    public CharSequence getCharContent(boolean ignoreEncodingErrors) {
        return text;
    }

    @Override
    public String getName() {
        return fileName;
    }

    @Override
    public boolean isNameCompatible(String simpleName, Kind otherKind) {
        return fileName.equals(simpleName + otherKind.extension);
    }

    /** javac counts UTF-16 code units, and Rust UTF-8 bytes. */
    int byteOffset(long position) {
        if (byteOffsets == null) {
            byteOffsets = new int[text.length() + 1];
            for (int i = 0; i < text.length(); i++) {
                char c = text.charAt(i);
                int bytes = c < 0x80 ? 1 : c < 0x800 || Character.isSurrogate(c) ? 2 : 3;
                byteOffsets[i + 1] = byteOffsets[i] + bytes;
            }
        }
        return byteOffsets[(int) Math.max(0, Math.min(position, text.length()))];
    }
}

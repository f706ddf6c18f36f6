// Generated from src/kelinci/instrument.rs. Edit that file, and run `./test --quick`.
package jmlfuzz.generated.kelinci;

import jmlfuzz.link.Request;

/**
 * The only request that the instrumentor's JVM gets.
 * @param input A class file, a folder or a jar.
 * @param staging Where the result goes. The Rust process moves it to the user's path.
 */
public record InstrumentForAfl(
        String input,
        String staging,
        boolean asJar) {
    public static InstrumentForAfl read(Request in) {
        return new InstrumentForAfl(
                in.text(),
                in.text(),
                in.flag());
    }

    public static java.util.List<InstrumentForAfl> readList(Request in) {
        java.util.List<InstrumentForAfl> all = new java.util.ArrayList<>();
        for (int left = in.integer(); left > 0; left--) {
            all.add(read(in));
        }
        return all;
    }
}

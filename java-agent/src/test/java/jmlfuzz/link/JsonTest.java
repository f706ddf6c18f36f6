package jmlfuzz.link;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Arrays;
import org.junit.jupiter.api.Test;

class JsonTest {
    @Test
    void nestsAndEscapes() {
        Json json = new Json().put("a", Arrays.asList(1, null, new Json().put("b", "\"\n\\")));
        assertEquals("{\"a\":[1,null,{\"b\":\"\\u0022\\u000a\\u005c\"}]}", json.toString());
    }
}

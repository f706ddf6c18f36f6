package shop.orders;

import lombok.Builder;
import lombok.Getter;

@Builder
@Getter
public class Line {
    private final int quantity;
    private final boolean gift;
}

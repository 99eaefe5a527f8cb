// Neighbouring pixels that take different ways, and tables.
#pragma parameter int reach = 2 from 0 to 5

constant float weights[3][3] = {{1, 2, 1}, {0, 0.5f, 0}, {-1, -2, -1}};
constant float3 palette[] = {(float3)(0.1f), (float3)(1, 0.5f, 0), (float3)(0, 0.2f, 0.9f)};

int steps_to_one(int number);

float first_bright(PICTURE source, int x, int y)
{
    for (int i = 0; i < 6; i++, x--)
        if (get_pixel(source, x, y).y > 0.8f)
            return i * 0.1f;
    return 0.9f;
}

int steps_to_one(int number)
{
    int steps = 0;
    while (number != 1) {
        number = number % 2 ? 3 * number + 1 : number / 2;
        ++steps;
    }
    return steps;
}

float3 filter(PICTURE source, int x, int y)
{
    float3 colour = get_pixel(source, x, y), sum = 0;
    int count = 0, level = colour.x * 9;
    if (colour.z < 0.1f)
        return palette[level % 3];
    for (int j = -reach; j <= reach; j++) {
        for (int i = -reach; i <= reach; i += 1) {
            float3 other = get_pixel(source, x + i, y + j);
            if (other.x < 0.2f)
                continue;
            else if (other.y > 0.95f || (other.z > 0.5f && count++ > 7))
                break;
            sum += other * weights[(j + 6) % 3][(i + level + 6) % 3];
        }
    }
    for (int i = level; i < 8; i += count + 1)
        sum.x += 0.05f;
    if (level != 0 && 100 / level > 20) {
        float3 colour = sum.zxy;
        sum = colour * 0.5f;
    }
    sum.y += level > 0 ? steps_to_one(level + x) * 0.01 : first_bright(source, x, y);
    return sum * 0.05f + 0.4f + count-- * 0.01f;
}

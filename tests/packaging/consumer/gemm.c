#include <simdnn/simdnn.h>

int main() {
  const float a[] = {1, 2, 3, 4, 5, 6};
  const float b[] = {1, 10, 100};
  float c[2];
  const int status = simdnn_sgemm(SIMDNN_ROW_MAJOR, SIMDNN_NO_TRANS, SIMDNN_NO_TRANS, 2, 1, 3, 1, a,
                                  3, b, 1, 0, c, 1);
  return status == 0 && c[0] == 321 && c[1] == 654 ? 0 : 1;
}

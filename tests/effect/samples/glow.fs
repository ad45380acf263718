/*{
  "ISFVSN": "2",
  "INPUTS": [
    {"NAME": "inputImage", "TYPE": "image"},
    {"NAME": "amount", "TYPE": "float", "DEFAULT": 0.5, "MIN": 0, "MAX": 1, "LABEL": "Amount"},
    {"NAME": "mode", "TYPE": "long", "VALUES": [0, 1], "LABELS": ["add", "replace"]}
  ],
  "PASSES": [{"TARGET": "small", "WIDTH": "max(floor($WIDTH / 4.0), 1)", "PERSISTENT": true}, {}]
}*/
void main() {
  vec4 colour = IMG_THIS_PIXEL(inputImage);
  gl_FragColor = PASSINDEX == 0 ? colour : amount * IMG_THIS_PIXEL(small) + colour * float(1 - mode);
}
